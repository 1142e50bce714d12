import type { Field } from "../../schema/types.ts";
import type { Catalogue, Feature } from "../files/catalogue.ts";
import {
  aggregateQueries,
  conditionsOn,
  inTurns,
  longListQueries,
  projection,
  queryOf,
  skippingQueries,
  sliceQueries,
} from "./queries.ts";
import { Random } from "./random.ts";
import { fewPairedRows, fewRandomRows, longRows, mixedRows, type Pool, pairedRows } from "./rows.ts";
import type { Query, Sample } from "./sample.ts";
import type { Subject } from "./subjects.ts";

/** A case before its values are known, which are those that the reader gives back from a control file. */
export interface PlannedCase {
  catalogue: Catalogue;
  subject: Subject;
  features: string[];
  shape: "pairs" | "mixed" | "few" | number;
  /** How many filters on the tested column. */
  filterCount: number;
  /** The column has no nulls though it could, for which readers have a faster path. */
  isFull?: boolean;
}

const ALL = Infinity;
/** One more than readers take at a time. */
const BATCH_BOUNDARIES = [129, 1025, 2049, 4097];
/** More than 16 bits count, and more than the largest batches hold. Few files can be so long. */
const LONGEST = 65_537;
const IN_LONGEST = ["dictionary", "position-deletes"];
/** Catalogues start with the features that find most. */
const PAIRED_FEATURES = { file: 20, table: 23 };
const THOROUGH_FEATURES = 8;
const THOROUGH_FOR_ALL_TYPES = 2;
/** A feature that suits no more types than this gets every filter with each. */
const FEW_TYPES = 8;

function featuresFor(catalogue: Catalogue, field: Field, wanted: Feature[]): string[] | undefined {
  const names = [...new Set(wanted.flatMap(({ name, needs = [] }) => [...needs, name]))];
  return catalogue.allows(names, field) ? names : undefined;
}

/**
 * Readers filter a dictionary or a page by code of each type's own. So each main type meets such a companion in a long
 * file, and a dictionary beside each feature that is for some types only.
 */
function typedCompanions(catalogue: Catalogue, subjects: Subject[]): PlannedCase[] {
  const filtered = (catalogue.companions ?? []).filter(({ affectsFilters }) => affectsFilters);
  const cases = (wanted: Feature[], shape: PlannedCase["shape"], filterCount: number) =>
    subjects.flatMap((subject) => {
      const features = subject.isMain && featuresFor(catalogue, subject.field, wanted);
      return features ? [{ catalogue, subject, features, shape, filterCount }] : [];
    });
  const dictionary = filtered.find(({ name }) => name === "dictionary");
  const unfiltered = catalogue.features.filter(({ types, affectsFilters }) => types && !affectsFilters);
  const long = filtered.flatMap((companion) => cases([companion], BATCH_BOUNDARIES[1]!, 4));
  return [
    ...long,
    ...long.map((planned) => ({ ...planned, isFull: true })),
    ...(dictionary ? unfiltered.flatMap((feature) => cases([dictionary, feature], "pairs", ALL)) : []),
  ];
}

/** Each type alone, then each feature with each type and across batch boundaries, then features in pairs. */
function systematicCases(catalogue: Catalogue, subjects: Subject[], random: Random): PlannedCase[][] {
  // Each read of a table opens many files.
  const isTable = catalogue.format === "iceberg";
  const suited = (...wanted: Feature[]) =>
    subjects.flatMap((subject) => {
      const features = featuresFor(catalogue, subject.field, wanted);
      return features ? [{ catalogue, subject, features }] : [];
    });
  const plain = suited().flatMap((start): PlannedCase[] => [
    { ...start, shape: "pairs", filterCount: ALL },
    { ...start, shape: "mixed", filterCount: 3 },
    // In few rows, other values than the type's ends are the least and the greatest.
    ...Array<PlannedCase>(start.subject.isMain ? 3 : 1).fill({ ...start, shape: "few", filterCount: 0 }),
    { ...start, shape: random.pick(BATCH_BOUNDARIES), filterCount: 1 },
    ...(start.subject.isMain ? [{ ...start, shape: 0, filterCount: 1 }] : []),
  ]);
  /** Adds a second feature, where one fits. */
  const accompanied = (planned: PlannedCase): PlannedCase => {
    const { companions = [] } = catalogue;
    const own = catalogue.features.filter(({ name }) => planned.features.includes(name));
    for (const other of random.some(3, random.oneIn(3) ? catalogue.features : companions)) {
      const features = featuresFor(catalogue, planned.subject.field, [...own, other]);
      if (features) return { ...planned, features };
    }
    return planned;
  };
  const single = catalogue.features.flatMap((feature, rank) => {
    const starts = suited(feature);
    const isNarrow = starts.length <= FEW_TYPES;
    const main = starts.filter(({ subject }) => subject.isMain || isNarrow);
    const alone = starts.map((start): PlannedCase => {
      const isMain = main.includes(start);
      if (!feature.affectsFilters) return { ...start, shape: "mixed", filterCount: isMain ? 1 : 0 };
      const isThorough = isNarrow || rank < (isMain ? THOROUGH_FEATURES : THOROUGH_FOR_ALL_TYPES);
      return { ...start, shape: "pairs", filterCount: isThorough ? ALL : isMain ? 5 : 2 };
    });
    if (feature.affectsFilters && rank < THOROUGH_FEATURES)
      alone.push(
        ...random
          .some(FEW_TYPES, main)
          .map((start): PlannedCase => ({ ...start, shape: "few", filterCount: 0 })),
      );
    if (isTable || starts.length === 0) return alone;
    const turns = random.shuffled(main.length > 0 ? main : starts);
    // A feature of some types only is a decoder of its own, and has more to go wrong.
    const isGeneral = starts.length === subjects.length;
    const shapes = isGeneral
      ? (["mixed", "mixed", 60, 129, random.pick(BATCH_BOUNDARIES)] as const)
      : ([...Array(6).fill("mixed"), 60, 60, 129, 300, ...BATCH_BOUNDARIES] as PlannedCase["shape"][]);
    const further = shapes.map((shape, turn) => ({ ...turns[turn % turns.length]!, shape, filterCount: 1 }));
    const isSmall = ({ shape }: PlannedCase) => typeof shape !== "number" || shape <= 300;
    return [...alone, ...further.map((each) => (isSmall(each) ? accompanied(each) : each))];
  });
  const first = catalogue.features.slice(0, PAIRED_FEATURES[isTable ? "table" : "file"]);
  const paired = first.flatMap((feature, index) =>
    first.slice(index + 1).flatMap((other) => {
      const shape = isTable ? "pairs" : random.pick(["mixed", 60] as const);
      return random
        .some(1, suited(feature, other))
        .map((start): PlannedCase => ({ ...start, shape, filterCount: 3 }));
    }),
  );
  const longest = catalogue.features
    .filter(({ name }) => IN_LONGEST.includes(name))
    .flatMap((feature) => suited(feature).slice(0, 1))
    .map((start): PlannedCase => ({ ...start, shape: LONGEST, filterCount: 1 }));
  return [plain, single, paired, [...typedCompanions(catalogue, subjects), ...longest]];
}

function randomCase(catalogue: Catalogue, subjects: Subject[], random: Random): PlannedCase {
  const subject = random.pick(subjects);
  const wanted: Feature[] = [];
  for (const feature of random.some(2 + random.below(4), catalogue.features)) {
    if (wanted.length < 3 && featuresFor(catalogue, subject.field, [...wanted, feature]))
      wanted.push(feature);
  }
  const long = random.oneIn(4) ? random.pick([...BATCH_BOUNDARIES, 8193]) : random.below(600);
  const shape = catalogue.format !== "iceberg" && random.oneIn(3) ? long : "few";
  return {
    catalogue,
    subject,
    features: featuresFor(catalogue, subject.field, wanted)!,
    shape,
    filterCount: 4,
  };
}

/** The systematic cases, mixed so that a short run is still a broad one, and then random ones. */
export function planCases(
  formats: { catalogue: Catalogue; subjects: Subject[] }[],
  seed: bigint,
  wantedCount?: number,
): { count: number; at(index: number): PlannedCase } {
  const stages = formats.map(({ catalogue, subjects }) =>
    systematicCases(catalogue, subjects, new Random(seed, catalogue.format)),
  );
  const random = new Random(seed, "order");
  const unpaired = random.shuffled(stages.flatMap(([plain, single]) => [...plain!, ...single!]));
  const systematic = [
    // A cause is reported with the first type that shows it, so the common types go first.
    ...unpaired.filter(({ subject }) => subject.isMain),
    ...unpaired.filter(({ subject }) => !subject.isMain),
    ...random.shuffled(stages.flatMap(([, , paired]) => paired!)),
    ...stages.flatMap(([, , , typed]) => typed!),
  ];
  return {
    count: wantedCount ?? Math.ceil(systematic.length * 1.1),
    at(index) {
      const own = new Random(seed, "random", index);
      const { catalogue, subjects } = own.pick(formats);
      return systematic[index] ?? randomCase(catalogue, subjects, own);
    },
  };
}

/** The file of a case, and what is asked of it once it has been read whole. */
export function fillCase(
  { catalogue: { format }, features, shape, filterCount, isFull }: PlannedCase,
  pool: Pool,
  seed: bigint,
  index: number,
): { sample: Sample; queries: Query[] } {
  const random = new Random(seed, "case", index);
  const shapes = {
    pairs: format === "iceberg" ? fewPairedRows : pairedRows,
    mixed: mixedRows,
    few: fewRandomRows,
  };
  const drawn = isFull ? { ...pool, field: { ...pool.field, nullable: false } } : pool;
  const rows = typeof shape === "number" ? longRows(drawn, shape, random) : shapes[shape](drawn, random);
  const sample = { format, field: pool.field, features, ...rows };
  const isShared = shape === "pairs" || shape === "mixed";
  const among = isShared ? pool.core : random.some(3, sample.rows).map(({ value }) => value);
  // Cases with the same rows draw from the same filters, and so share the reads of their control file.
  const shared = isShared ? new Random(seed, "filters") : random;
  const conditions = conditionsOn(sample, among, shared);
  const filters = inTurns(conditions, random).slice(0, filterCount);
  const aggregates = aggregateQueries(sample, conditions, random);
  const slices = sliceQueries(sample, conditions, random);
  const others = shape === "pairs" ? [] : [...skippingQueries(sample, shared), projection(shared)];
  const queries = [
    ...filters.map((each) => queryOf(each, random)),
    ...random.some(
      isShared || shape === "few" ? Math.min(filterCount, 1) : shape === LONGEST ? ALL : 2,
      others,
    ),
    ...(typeof shape === "number" ? [...longListQueries(sample, random), random.pick(slices)] : []),
    ...(shape === "few" ? aggregates : []),
    ...(isShared && filterCount > 0
      ? random.some(filterCount === ALL ? 3 : 1, [...aggregates, ...slices])
      : []),
  ];
  return { sample, queries };
}
