// Adds what vectors hold to a draft.
import { Memory } from "../memory";
import { Draft } from "./draft";
import { BasicType, Collection, Metadata, TypeId, Value } from "./layout";
import { Part, Parts, Shredding, VariantGroup } from "./parts";

function addEncoded(parent: usize, metadata: usize, value: usize): void {
  const id = Value.typeId(value);
  if (id === TypeId.True) Draft.addBits(parent, id, 1);
  else if (id >= 0) {
    const content = Value.content(value);
    Draft.addScalar(parent, id, load<u8>(value, 1), content, value + Value.length(value) - content);
  } else {
    const isObject = Value.basicType(value) === BasicType.Object;
    const collection = isObject ? Draft.addObject(parent) : Draft.addArray(parent);
    for (let index: usize = 0; index < Collection.count(value); index++) {
      if (isObject) {
        const keyId = Collection.keyId(value, index);
        Draft.setKey(Metadata.key(metadata, keyId), Metadata.keyLength(metadata, keyId));
      }
      addEncoded(collection, metadata, Collection.at(value, index));
    }
  }
}

/** Here a group's `value` holds whole variants, and a null becomes a variant's. */
export function draftSlot(parent: usize, group: VariantGroup, slot: usize): void {
  if (Parts.has(group.value, slot)) {
    const metadata = Parts.start(group.value, slot);
    addEncoded(parent, metadata, Metadata.end(metadata));
  } else if (!Parts.has(group.typed, slot)) Draft.addBits(parent, TypeId.Null, 0);
  else if (group.shredding === Shredding.Scalar) {
    const content = Parts.start(group.typed, slot);
    Draft.addScalar(parent, group.typeId, group.scale, content, Parts.length(group.typed, slot));
  } else if (group.shredding === Shredding.List) {
    const array = Draft.addArray(parent);
    const offsets = changetype<Part>(group.typed).offsets;
    for (
      let element = Memory.uint32At(offsets, slot);
      element < Memory.uint32At(offsets, slot + 1);
      element++
    )
      draftSlot(array, Parts.child(group, 0), element);
  } else {
    const object = Draft.addObject(parent);
    for (let index: usize = 0; index < group.childCount; index++) {
      const field = Parts.child(group, index);
      Draft.setKey(field.name, field.nameLength);
      draftSlot(object, field, slot);
    }
  }
}
