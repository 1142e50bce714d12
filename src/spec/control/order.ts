import { shown } from "../../schema/written.ts";
import { isGiven } from "../keys.ts";
import type { Entry } from "./entries.ts";

/** One column of the output. */
export interface Slot {
  entry: Entry;
  /** 1 for the stop of a `start.stop`, else 0. */
  part: number;
  name: string;
}

function partOf<Value>({ entry, part }: Omit<Slot, "name">, key: "order" | "name"): Value | undefined {
  return [entry.keys[key]].flat()[part] as Value | undefined;
}

function checkAllOrNone(entries: Entry[]): void {
  const unordered = entries.filter(({ given }) => !isGiven(given, "order"));
  if (unordered.length === entries.length) return;
  for (const { place } of unordered) {
    place.report('This field has no "order", but others beside it do. Give every field one, or none.');
  }
}

/** The columns of sibling fields, in the order of the output and under their names. */
export function arrange(entries: Entry[]): Slot[] {
  checkAllOrNone(entries);
  const slots = entries
    .flatMap((entry) => (entry.type === "start.stop" ? [0, 1] : [0]).map((part) => ({ entry, part })))
    .sort((first, second) => (partOf<number>(first, "order") ?? 0) - (partOf<number>(second, "order") ?? 0))
    .map((slot, index) => ({ ...slot, name: partOf<string>(slot, "name") ?? `column${index + 1}` }));

  const orders = new Set<number | undefined>();
  const names = new Set<string>();
  for (const slot of slots) {
    const { place } = slot.entry;
    const order = partOf<number>(slot, "order");
    if (order !== undefined && orders.has(order)) {
      place.at("order").report(`Two columns have the "order" ${order}. Give each its own.`);
    }
    if (names.has(slot.name)) {
      place.at("name").report(`Two columns have the name ${shown(slot.name)}. Give each its own "name".`);
    }
    orders.add(order);
    names.add(slot.name);
  }
  return slots;
}
