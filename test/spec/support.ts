import { loadDataset, SpecError } from "../../src/spec/load.ts";

/** The table of a spec with one column, named `c`. */
export async function tableOf(column, rest = {}, overrides = {}) {
  const dataset = await loadDataset({ columns: [{ name: "c", ...column }], ...rest }, overrides);
  return dataset.tables[0];
}

export async function columnOf(column) {
  return (await tableOf(column)).columns[0];
}

export async function problemsOf(load) {
  try {
    await load();
  } catch (error) {
    if (error instanceof SpecError) return error.problems;
    throw error;
  }
  return [];
}
