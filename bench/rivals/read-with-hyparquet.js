// `node read-with-hyparquet.js PATH` decodes every value, a row group at a time and without making rows.
import { asyncBufferFromFile, parquetMetadataAsync, parquetRead } from "hyparquet";

const file = await asyncBufferFromFile(process.argv[2]);
const metadata = await parquetMetadataAsync(file);
let rowStart = 0;
for (const group of metadata.row_groups) {
  const rowEnd = rowStart + Number(group.num_rows);
  await parquetRead({ file, metadata, rowStart, rowEnd, onChunk() {} });
  rowStart = rowEnd;
}
