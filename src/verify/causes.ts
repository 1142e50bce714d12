import { excusesFor, type Pair } from "./excuse.ts";
import { type DeclaredLoss, LOSSES, lossText } from "./losses/registry.ts";
import type { Cause } from "./report.ts";

/** A loss that explains less of the differences than this may well fit by chance. */
const LEAST_SHARE = 0.1;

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

function mostCommon(suspects: DeclaredLoss[][]): { loss: DeclaredLoss; count: number } | undefined {
  const tally = new Map<string, { loss: DeclaredLoss; count: number }>();
  for (const loss of suspects.flat()) {
    const text = lossText(loss);
    tally.set(text, { loss, count: (tally.get(text)?.count ?? 0) + 1 });
  }
  return [...tally.values()].sort((first, second) => second.count - first.count)[0];
}

/** The fewest losses that explain most of these innermost differences. */
export function likelyCauses(differences: Pair[], accepted: DeclaredLoss[]): Cause[] {
  const least = Math.max(Math.min(differences.length, 2), differences.length * LEAST_SHARE);
  const causes: Cause[] = [];
  let open = differences.map((pair) => suspectsOf(pair, accepted));
  for (let best = mostCommon(open); best && best.count >= least; best = mostCommon(open)) {
    const { name, argument } = best.loss;
    const loss = lossText(best.loss);
    const { describe, fitsByChance } = LOSSES.get(name)!;
    if (best.count > 1 || !fitsByChance) causes.push({ description: describe(argument), loss });
    open = open.filter((suspects) => !suspects.some((suspect) => lossText(suspect) === loss));
  }
  return causes;
}
