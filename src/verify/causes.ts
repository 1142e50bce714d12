import { sumBy } from "../schema/sum.ts";
import { excusesFor, type Pair } from "./excuse.ts";
import { type DeclaredLoss, LOSSES, lossText } from "./losses/registry.ts";
import type { Cause } from "./report.ts";
import { shortened, textOf } from "./show.ts";

/** A loss that explains less of the differences than this may well fit by chance. */
const LEAST_SHARE = 0.1;
/** So may several that explain less than this together. */
const LEAST_JOINT_SHARE = 0.5;
const LEAST_FOR_CONSTANT = 5;

interface Fit {
  loss: DeclaredLoss;
  /** Of the differences that it explains. */
  count: number;
}

/** Each loss that explains a difference, alone or together with the accepted ones. */
function suspectsOf(pair: Pair, accepted: DeclaredLoss[]): DeclaredLoss[] {
  const { expected, found } = pair;
  if (!found) return [];
  const guesses = [...LOSSES].flatMap(([name, { suits, argument }]) => {
    if (!suits(expected.type)) return [];
    const texts = argument?.guess(expected, found).filter((text) => argument.pattern.test(text)) ?? [""];
    return Array.from(new Set(texts), (text) => ({ name, argument: text, path: [] }));
  });
  return guesses.filter((guess) => excusesFor(pair, [...accepted, guess])?.includes(guess));
}

function suspectsOfEach(differences: Pair[], accepted: DeclaredLoss[]): DeclaredLoss[][] {
  const suspects = differences.map((pair) => suspectsOf(pair, accepted));
  const ofValues = suspects.filter((_, index) => differences[index]!.found?.literal !== null);
  const borneOut = new Set(ofValues.flat().map(({ name }) => name));
  return suspects.map((losses) =>
    losses.filter(({ name }) => borneOut.has(name) || !LOSSES.get(name)!.nullIsNoSign),
  );
}

function mostCommon(suspects: DeclaredLoss[][]): Fit | undefined {
  const tally = new Map<string, Fit>();
  for (const loss of suspects.flat()) {
    const text = lossText(loss);
    tally.set(text, { loss, count: (tally.get(text)?.count ?? 0) + 1 });
  }
  return [...tally.values()].sort((first, second) => second.count - first.count)[0];
}

/** A loss that fits nearly anything counts only if one argument of it fits several differences. */
function isChance({ loss: { name }, count }: Fit, fits: Fit[]): boolean {
  const isAlone = fits.filter(({ loss }) => loss.name === name).length === 1;
  return LOSSES.get(name)!.fitsByChance === true && (count === 1 || !isAlone);
}

/** The fewest losses that explain most of the differences, with how many each explains. */
function fittingLosses(differences: Pair[], accepted: DeclaredLoss[]): Fit[] {
  const least = Math.max(Math.min(differences.length, 2), differences.length * LEAST_SHARE);
  const fits: Fit[] = [];
  let open = suspectsOfEach(differences, accepted);
  for (let best = mostCommon(open); best && best.count >= least; best = mostCommon(open)) {
    const text = lossText(best.loss);
    fits.push(best);
    open = open.filter((suspects) => !suspects.some((suspect) => lossText(suspect) === text));
  }
  return fits.filter((fit) => !isChance(fit, fits));
}

/** What is left to say if unlike values have all become one. */
function constantCause(differences: Pair[]): Cause[] {
  const expected = new Set(differences.map((pair) => textOf(pair.expected)));
  const [found, ...others] = new Set(differences.map((pair) => textOf(pair.found)));
  const isConstant = differences.length >= LEAST_FOR_CONSTANT && expected.size > 1 && others.length === 0;
  return isConstant && differences[0]!.found
    ? [{ description: `values replaced by ${shortened(found!)}` }]
    : [];
}

/** `differences` are the innermost ones of some cells. */
export function likelyCauses(differences: Pair[], accepted: DeclaredLoss[]): Cause[] {
  const fits = fittingLosses(differences, accepted);
  const explained = sumBy(fits, ({ count }) => count);
  const isWhole = explained === differences.length;
  const constant = isWhole ? [] : constantCause(differences);
  if (constant.length > 0 || explained < differences.length * LEAST_JOINT_SHARE) return constant;
  return fits.map(({ loss, count }) => {
    const description = LOSSES.get(loss.name)!.describe(loss.argument);
    const extent = `, in ${count} of the ${differences.length} differences examined`;
    return { description: isWhole ? description : description + extent, loss: lossText(loss) };
  });
}
