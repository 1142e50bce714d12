export interface RowRange {
  start: number;
  count: number;
}

export function* splitRows({ start, count }: RowRange, rowsEach: number): Generator<RowRange> {
  for (let done = 0; done < count; done += rowsEach) {
    yield { start: start + done, count: Math.min(rowsEach, count - done) };
  }
}
