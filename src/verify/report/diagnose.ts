import type { Value } from "../cells/values.ts";
import { excusesFor, innermostDifference, type Pair } from "../losses/excuse.ts";
import { type DeclaredLoss, LOSSES, lossText } from "../losses/registry.ts";

/** A loss that explains less of the open differences than this may well fit by chance. */
const LEAST_SHARE = 0.1;
/** A diagnosis that needs more losses than this is a coincidence. */
const MOST_LOSSES = 6;

/** A cell that differs. */
export interface Cell {
  row: number;
  pair: Pair;
}

export interface JudgedCell extends Cell {
  /** The innermost part that differs: one that no loss explains, if there is any. */
  difference: Pair;
  /** The losses of the diagnosis that this cell needs. Absent if they do not explain it. */
  losses?: DeclaredLoss[];
}

/** The losses that explain some cells of one column. */
export interface Diagnosis {
  accepted: DeclaredLoss[];
  /** Beside the accepted ones, the commonest first. */
  losses: DeclaredLoss[];
  cells: JudgedCell[];
}

export function isWhole({ cells }: Diagnosis): boolean {
  return cells.every(({ losses }) => losses);
}

/** Every loss that suits the expected value, with each argument that the two values suggest. */
function guessesFor(expected: Value, found: Value): DeclaredLoss[] {
  return [...LOSSES].flatMap(([name, { suits, argument }]) => {
    if (!suits(expected.type)) return [];
    const texts = argument?.guess(expected, found).filter((text) => argument.pattern.test(text)) ?? [""];
    return Array.from(new Set(texts), (text) => ({ name, argument: text, path: [] }));
  });
}

/** Each loss that explains a difference together with the known ones, or else with those and a change of type or a cleanup. */
function suspectsOf(pair: Pair, known: DeclaredLoss[]): DeclaredLoss[] {
  const { expected, found } = pair;
  if (!found) return [];
  const fitting = (guesses: DeclaredLoss[], others: DeclaredLoss[]) =>
    guesses.filter((guess) => excusesFor(pair, [...others, guess])?.includes(guess));
  const guesses = guessesFor(expected, found);
  const alone = fitting(guesses, known);
  if (alone.length > 0) return alone;
  return guesses.flatMap((change) => {
    const { restore, isCleanup, alter } = LOSSES.get(change.name)!;
    const isCleaned = isCleanup && alter!(expected, found, "").length > 0;
    const restored = isCleaned ? found : restore?.(expected, found);
    const beside = restored ? fitting(guessesFor(expected, restored), [...known, change]) : [];
    const isNew = !known.some(({ name, path }) => name === change.name && path.length === 0);
    return beside.length > 0 && isNew ? [change, ...beside] : beside;
  });
}

function suspectsOfAll(differences: Pair[], known: DeclaredLoss[]): DeclaredLoss[] {
  const suspects = differences.map((pair) => suspectsOf(pair, known));
  const ofValues = suspects.filter((_, index) => differences[index]!.found?.literal !== null);
  const confirmed = new Set(ofValues.flat().map(({ name }) => name));
  return suspects.flat().filter(({ name }) => confirmed.has(name) || !LOSSES.get(name)!.nullIsNoSign);
}

/** The commonest suspect, if it explains too many of the open cells, among `cellCount`, to fit by chance. */
function nextLoss(open: Cell[], known: DeclaredLoss[], cellCount: number): DeclaredLoss | undefined {
  const differences = open.map(({ pair }) => innermostDifference(pair, known));
  const tally = new Map<string, { loss: DeclaredLoss; count: number }>();
  for (const loss of suspectsOfAll(differences, known)) {
    const text = lossText(loss);
    tally.set(text, { loss, count: (tally.get(text)?.count ?? 0) + 1 });
  }
  return [...tally.values()]
    .sort((first, second) => second.count - first.count)
    .find(({ loss, count }) => {
      // Some argument fits many a single difference.
      const { argument, fitsByChance } = LOSSES.get(loss.name)!;
      const least = fitsByChance || (argument && cellCount > 1) ? 2 : 1;
      return count >= Math.max(least, open.length * LEAST_SHARE);
    })?.loss;
}

/** Drops a loss that fits nearly any difference with some argument, if the cells need several different arguments. */
function withoutCoincidences(losses: DeclaredLoss[]): DeclaredLoss[] {
  return losses.filter(
    (loss) =>
      !LOSSES.get(loss.name)!.fitsByChance ||
      !losses.some((other) => other !== loss && other.name === loss.name),
  );
}

/** Adds cells to a diagnosis, and the losses that they need. */
export function diagnoseMore(earlier: Diagnosis, more: Cell[]): Diagnosis {
  const { accepted } = earlier;
  const cells = [...earlier.cells, ...more];
  const fitting = [...earlier.losses];
  while (fitting.length < MOST_LOSSES) {
    const known = [...accepted, ...fitting];
    const open = cells.filter(({ pair }) => !excusesFor(pair, known));
    const next = nextLoss(open, known, cells.length);
    if (!next) break;
    fitting.push(next);
  }
  const losses = withoutCoincidences(fitting);
  const all = [...accepted, ...losses];
  const judged = cells.map(({ row, pair }) => {
    const needed = excusesFor(pair, all)?.filter((loss) => losses.includes(loss));
    return { row, pair, difference: innermostDifference(pair, needed ? accepted : all), losses: needed };
  });
  const isNeeded = (loss: DeclaredLoss) =>
    earlier.losses.includes(loss) || judged.some((cell) => cell.losses?.includes(loss));
  return { accepted, losses: losses.filter(isNeeded), cells: judged };
}

/** The fewest losses that explain most of the cells. */
export function diagnose(cells: Cell[], accepted: DeclaredLoss[]): Diagnosis {
  return diagnoseMore({ accepted, losses: [], cells: [] }, cells);
}
