// A variant's metadata comes before its value and lists all its keys in order, so a new variant is first drafted as a
// tree. The tree lies at the end of the output's room, and grows towards the bytes that are written.
import { Memory } from "../memory";
import { METADATA_VERSION, SORTED_STRINGS, TypeId } from "./layout";
import { ENTRY_BYTES, IRREGULAR, NEEDS_ROOM, Output } from "./output";

/** In place of a type id. */
const OBJECT = -1;
const ARRAY = -2;
/** Keeps writes that run past their end off the tree. */
const GAP: usize = 64;

@unmanaged
class Node {
  /** A number's bytes. */
  low!: u64;
  high!: u64;
  typeId!: i32;
  scale!: i32;
  content!: usize;
  length!: usize;
  key!: usize;
  keyLength!: usize;
  keyId!: usize;
  /** Links the members of all the variant's objects. */
  nextMember!: usize;
  parent!: usize;
  nextSibling!: usize;
  firstChild!: usize;
  lastChild!: usize;
  childCount!: usize;
}

/** Stands in for the nodes that found no room, so that only `encode` has to ask. */
const SPARE_NODE = memory.data(offsetof<Node>(), 8);

let start: usize = 0;
let isFull = false;
let root: usize = 0;
let members: usize = 0;
let memberCount: usize = 0;
let nextKey: usize = 0;
let nextKeyLength: usize = 0;

function nodeAt(address: usize): Node {
  return changetype<Node>(address);
}

function appendChild(parent: Node, child: usize): void {
  if (parent.childCount++ === 0) parent.firstChild = child;
  else nodeAt(parent.lastChild).nextSibling = child;
  parent.lastChild = child;
}

function addNode(parent: usize, typeId: i32): Node {
  const address = Draft.reserve(offsetof<Node>()) || SPARE_NODE;
  const node = nodeAt(address);
  node.typeId = typeId;
  node.childCount = 0;
  if (!parent) root = address;
  else if (nodeAt(parent).typeId === ARRAY) {
    node.keyId = 0;
    appendChild(nodeAt(parent), address);
  } else {
    node.parent = parent;
    node.key = nextKey;
    node.keyLength = nextKeyLength;
    node.nextMember = members;
    members = address;
    memberCount++;
  }
  return node;
}

function compareKeys(first: Node, second: Node): i32 {
  return Memory.compare(first.key, first.keyLength, second.key, second.keyLength);
}

/** Takes `count` nodes off `members`, and returns them as a list in the order of their keys. A merge sort. */
function takeSorted(count: usize): usize {
  if (count === 1) {
    const only = members;
    members = nodeAt(only).nextMember;
    nodeAt(only).nextMember = 0;
    return only;
  }
  let left = takeSorted(count >> 1);
  let right = takeSorted(count - (count >> 1));
  let last = nodeAt(SPARE_NODE);
  while (left && right) {
    const takesLeft = compareKeys(nodeAt(left), nodeAt(right)) <= 0;
    last.nextMember = takesLeft ? left : right;
    last = nodeAt(last.nextMember);
    if (takesLeft) left = last.nextMember;
    else right = last.nextMember;
  }
  last.nextMember = left | right;
  return nodeAt(SPARE_NODE).nextMember;
}

/** Numbers the keys and hands each object its members, which so come in order. An object may have a key only once. */
function writeMetadata(out: usize): usize {
  const sorted = memberCount ? takeSorted(memberCount) : 0;
  let keyCount: usize = 0;
  let textBytes: usize = 0;
  // Of members with one key, only the first stays in the list.
  let named: usize = 0;
  for (let address = sorted; address; address = nodeAt(address).nextMember) {
    const member = nodeAt(address);
    if (named && compareKeys(nodeAt(named), member) === 0) nodeAt(named).nextMember = member.nextMember;
    else {
      named = address;
      keyCount++;
      textBytes += member.keyLength;
    }
    member.keyId = keyCount - 1;
    const object = nodeAt(member.parent);
    if (object.childCount > 0 && nodeAt(object.lastChild).keyId === member.keyId) return IRREGULAR;
    appendChild(object, address);
  }

  const width = Output.widthFor(max(textBytes, keyCount));
  if (Output.lacksRoom(out, 1 + (keyCount + 2) * width + textBytes)) return NEEDS_ROOM;
  store<u8>(out, METADATA_VERSION | (keyCount > 0 ? SORTED_STRINGS : 0) | (i32(width - 1) << 6));
  store<u64>(out, keyCount, 1);
  let cursor = out + 1 + 2 * width;
  let offset: usize = 0;
  for (let address = sorted; address; address = nodeAt(address).nextMember, cursor += width) {
    offset += nodeAt(address).keyLength;
    store<u32>(cursor, u32(offset));
  }
  for (let address = sorted; address; address = nodeAt(address).nextMember)
    cursor = Output.append(cursor, nodeAt(address).key, nodeAt(address).keyLength);
  return cursor;
}

function writeCollection(node: Node, out: usize, depth: i32): usize {
  const count = node.childCount;
  const entries = Output.openCollection(out, count, depth);
  if (entries <= NEEDS_ROOM) return entries;
  const values = entries + count * ENTRY_BYTES;
  let cursor = values;
  let child = nodeAt(node.firstChild);
  for (let index: usize = 0; index < count; index++, child = nodeAt(child.nextSibling)) {
    Output.noteEntry(entries, index, child.keyId, cursor - values);
    cursor = writeNode(child, cursor, depth + 1);
    if (cursor <= NEEDS_ROOM) return cursor;
  }
  return Output.closeCollection(out, node.typeId === OBJECT, entries, count, values, cursor);
}

function writeNode(node: Node, out: usize, depth: i32): usize {
  return node.typeId < TypeId.Null
    ? writeCollection(node, out, depth)
    : Output.scalar(out, node.typeId, node.scale, node.content, node.length);
}

/** A `parent` is what `addObject` or `addArray` returned, or 0 for the variant itself. */
export class Draft {
  @inline static begin(out: usize, limit: usize): void {
    Output.limit = limit - GAP;
    start = out;
    isFull = false;
    memberCount = 0;
  }

  /** Room that lasts until the draft is encoded, or 0. */
  @inline static reserve(length: usize): usize {
    if (Output.lacksRoom(start, length)) isFull = true;
    if (isFull) return 0;
    Output.limit -= length;
    return Output.limit + GAP;
  }

  /** Names the member that is added next. */
  @inline static setKey(text: usize, length: usize): void {
    nextKey = text;
    nextKeyLength = length;
  }

  static addObject(parent: usize): usize {
    return changetype<usize>(addNode(parent, OBJECT));
  }

  static addArray(parent: usize): usize {
    return changetype<usize>(addNode(parent, ARRAY));
  }

  /** The content is as `Output.scalar` takes it, and must stay where it is. */
  static addScalar(parent: usize, typeId: i32, scale: i32, content: usize, length: usize): void {
    const node = addNode(parent, typeId);
    node.scale = scale;
    node.content = content;
    node.length = length;
  }

  /** A scalar of a fixed width, from up to 128 bits. */
  static addBits(parent: usize, typeId: i32, low: u64, high: u64 = 0, scale: i32 = 0): void {
    const node = addNode(parent, typeId);
    node.scale = scale;
    node.content = changetype<usize>(node);
    node.low = low;
    node.high = high;
  }

  /** Writes the metadata and the value, with the bytes that TypeScript's encoder gives them. */
  static encode(): usize {
    if (isFull) return NEEDS_ROOM;
    const value = writeMetadata(start);
    return value <= NEEDS_ROOM ? value : writeNode(nodeAt(root), value, 0);
  }
}
