import type { Address } from "../../batch/arena.ts";
import type { BytesVector } from "../../batch/vector.ts";
import { narrow, positionList, stepPositions } from "../positions.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";
import { spellingTable } from "./characters.ts";

const LONGEST_ADDRESS = "255.255.255.255".length;

export function ipv4(context: SourceContext, { min, max }: ValuesOf<"ipv4">): ValueSource {
  const { workspace } = context;
  const random = context.stream("values");
  const span = BigInt(max - min + 1);
  const octets = spellingTable(
    workspace,
    Array.from({ length: 256 }, (_, octet) => `${octet}.`),
  );
  const spell = (addresses: Address, length: number, validity: Address): BytesVector => {
    const offsets = workspace.scratch.allocate((length + 1) * 4);
    const data = workspace.scratch.allocate(length * LONGEST_ADDRESS);
    workspace.kernels.spellAddresses(addresses, length, octets, offsets, data);
    return { kind: "bytes", length, validity, offsets, data };
  };
  return {
    at: (positions, validity) =>
      spell(random.uniform32(positions, span, BigInt(min)), positions.count, validity),
    numbered: () => ({
      count: span,
      at(indices, { count }, validity) {
        const addresses = stepPositions(workspace, positionList(indices, count), BigInt(min), 1n);
        return spell(narrow(workspace, addresses, count), count, validity);
      },
    }),
  };
}
