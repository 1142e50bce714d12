// How TypeScript describes the vectors that variants are made from.
import { Memory } from "../memory";

export enum Shredding {
  None,
  Scalar,
  List,
  Object,
}

/** A vector of any kind. */
@unmanaged
export class Part {
  validity!: usize;
  /** Of a dictionary vector, whose entries the other fields then describe. */
  indices!: usize;
  offsets!: usize;
  data!: usize;
  /** Without offsets. */
  width!: usize;
}

/** A group of `value` and `typed_value`. */
@unmanaged
export class VariantGroup {
  /** A `Part`, or 0. */
  value!: usize;
  shredding!: Shredding;
  /** A `Part`, or 0. */
  typed!: usize;
  typeId!: i32;
  scale!: i32;
  /** The group of a list's elements, or those of an object's fields in the order of their names. */
  children!: usize;
  childCount!: usize;
  name!: usize;
  nameLength!: usize;
}

export class Parts {
  @inline static child(group: VariantGroup, index: usize): VariantGroup {
    return changetype<VariantGroup>(group.children + index * offsetof<VariantGroup>());
  }

  @inline static has(part: usize, slot: usize): bool {
    if (part === 0) return false;
    const validity = changetype<Part>(part).validity;
    return validity === 0 || load<u8>(validity + slot) !== 0;
  }

  static start(address: usize, slot: usize): usize {
    const part = changetype<Part>(address);
    const entry: usize = part.indices ? Memory.uint32At(part.indices, slot) : slot;
    return part.data + (part.offsets ? usize(Memory.uint32At(part.offsets, entry)) : entry * part.width);
  }

  static length(address: usize, slot: usize): usize {
    const part = changetype<Part>(address);
    if (!part.offsets) return part.width;
    return Memory.lengthAt(part.offsets, part.indices ? Memory.uint32At(part.indices, slot) : slot);
  }
}
