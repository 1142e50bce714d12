import { childrenOf, pathName, walkFields } from "../schema/traverse.ts";
import { typeName } from "../schema/type-syntax.ts";
import { isRecord } from "../schema/written.ts";
import { commentsOn, DRAFT_ROWS, type Draft, type DraftField, type DraftTable } from "./draft.ts";

/** Text and its comment, at a depth of indentation. */
interface Line {
  text: string;
  depth: number;
  notes: string[];
}

const INDENT = "  ";
const FEW_KEYS = "A key has no values for more rows.";

function line(text: string, notes: string[] = []): Line {
  return { text, depth: 0, notes };
}

/** Continues the last line of each part with the first of the next. */
function chain(...parts: Line[][]): Line[] {
  return parts.reduce((before, [first, ...rest]) => {
    const last = before.at(-1)!;
    const joined = { ...last, text: last.text + first!.text, notes: [...last.notes, ...first!.notes] };
    return [...before.slice(0, -1), joined, ...rest];
  });
}

/** Entries between brackets, each from a new line. */
function block(opening: string, entries: Line[][], closing: string): Line[] {
  const inner = entries.flatMap((entry, index) =>
    index < entries.length - 1 ? chain(entry, [line(",")]) : entry,
  );
  return [line(opening), ...inner.map((each) => ({ ...each, depth: each.depth + 1 })), line(closing)];
}

function inlineJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineJson).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  return Object.keys(value).length === 0 ? "{}" : `{ ${members(value).join(", ")} }`;
}

function members(object: object): string[] {
  return Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `"${key}": ${inlineJson(value)}`);
}

function isMapKey(field: DraftField, parent?: DraftField): boolean {
  return parent?.type.kind === "map" && parent.type.key === field;
}

/** Whether the short syntax says all that there is to say of the fields inside. */
function isShort(field: DraftField): boolean {
  return childrenOf(field.type).every(
    (child: DraftField) => (child.nullable || isMapKey(child, field)) && !child.values && isShort(child),
  );
}

function notesWithin(fields: DraftField[], notesOf: (field: DraftField) => string[]): string[] {
  return [...walkFields(fields)].flatMap(({ field, path }) =>
    notesOf(field).map((note) => `${pathName(path)}: ${note}`),
  );
}

function childLines(field: DraftField): Line[][] {
  const children = childrenOf(field.type);
  if (field.type.kind !== "struct") {
    return children.map((child) => chain([line(`, "${child.name}": `)], fieldLines(child, field)));
  }
  const entries = children.map((child) => fieldLines(child, field));
  return [block(', "fields": [', entries, "]")];
}

function fieldLines(field: DraftField, parent?: DraftField): Line[] {
  const { type, nullable, values } = field;
  const notes = commentsOn(field);
  const short = isShort(field);
  const keys = members({
    name: !parent || parent.type.kind === "struct" ? field.name : undefined,
    type: short ? typeName(type) : type.kind,
    repetition: nullable || isMapKey(field, parent) ? undefined : "REQUIRED",
    ...values,
  });
  const head = line(
    `{ ${keys.join(", ")}`,
    short ? [...notes, ...notesWithin(childrenOf(type), commentsOn)] : notes,
  );
  return chain([head], ...(short ? [] : childLines(field)), [line(" }")]);
}

function tableEntries(table: DraftTable, isAlone: boolean): Line[][] {
  const { name, mostRows, columns, avroSchema } = table;
  const rowNotes = mostRows === undefined ? [] : [FEW_KEYS];
  const entries = columns.map((column) => fieldLines(column));
  return [
    [line(`"name": ${inlineJson(name)}`, commentsOn(table))],
    [line(`"numRows": ${table.rowCount ?? mostRows ?? DRAFT_ROWS}`, rowNotes)],
    ...(mostRows === undefined || isAlone ? [] : [[line('"scales": false')]]),
    block('"columns": [', entries, "]"),
    ...(avroSchema ? [[line(`"writerOptions": ${inlineJson({ avro: { schema: avroSchema } })}`)]] : []),
  ];
}

/** Names from the source stay inside the comment, whatever they hold. */
function comment(notes: string[]): string {
  return `// ${notes.join(" ").replace(/[\p{Cc}\u2028\u2029]/gu, " ")}`;
}

/** What a spec's comments say besides what it does not follow, each after the name of its table or column. */
export function commentsOf({ tables, notes = [] }: Draft): string[] {
  const ofTables = tables.flatMap(({ name, mostRows, columns, notes = [] }) => [
    ...[...notes, ...(mostRows === undefined ? [] : [FEW_KEYS])].map((note) => `${name}: ${note}`),
    ...notesWithin(columns, (field) => field.notes ?? []).map((note) => `${name}.${note}`),
  ]);
  return [...notes, ...ofTables];
}

/** The text of a spec, with one column a line. `name` is for one of several tables. */
export function renderSpec(draft: Draft, name: string, hasComments: boolean): string {
  const { tables } = draft;
  const tableBlocks = () => tables.map((table) => block("{", tableEntries(table, false), "}"));
  const entries =
    tables.length === 1
      ? tableEntries(tables[0]!, true)
      : [[line(`"name": ${inlineJson(name)}`)], block('"tables": [', tableBlocks(), "]")];
  const body = block("{", entries, "}").map(
    (each) =>
      INDENT.repeat(each.depth) +
      each.text +
      (hasComments && each.notes.length > 0 ? ` ${comment(each.notes)}` : ""),
  );
  const heading = hasComments ? commentsOn(draft).map((note) => comment([note])) : [];
  return `${[...heading, ...body].join("\n")}\n`;
}
