import type { ProtobufCursor } from '../binary/protobuf';

interface Entry<State> {
  bytes: Uint8Array;
  state: State;
  /** The tag that came next last time. Writers log their tags in a cycle, so it is nearly always right. */
  follower?: Entry<State>;
}

function matches(expected: Uint8Array, bytes: Uint8Array, start: number, end: number): boolean {
  if (expected.length !== end - start) return false;
  for (let index = 0; index < expected.length; index++) {
    if (expected[index] !== bytes[start + index]) return false;
  }
  return true;
}

/** Finds what is kept for a tag from its bytes. Decoding each tag would cost more than all other parsing. */
export class TagTable<State> {
  private readonly byHash = new Map<number, Entry<State>>();
  private readonly byName = new Map<string, Entry<State>>();
  private last: Entry<State> | undefined;

  constructor(private readonly create: (name: string) => State) {}

  find(cursor: ProtobufCursor, start: number, end: number): State {
    let entry = this.last?.follower;
    if (!entry || !matches(entry.bytes, cursor.bytes, start, end)) {
      entry = this.lookUp(cursor, start, end);
      if (this.last) this.last.follower = entry;
    }
    this.last = entry;
    return entry.state;
  }

  private lookUp(cursor: ProtobufCursor, start: number, end: number): Entry<State> {
    let hash = 0;
    for (let at = start; at < end; at++) hash = (Math.imul(hash, 131) + cursor.bytes[at]) & 0x3fffffff;
    const hashed = this.byHash.get(hash);
    if (hashed && matches(hashed.bytes, cursor.bytes, start, end)) return hashed;
    const name = cursor.textBetween(start, end);
    const entry = this.byName.get(name) ?? {
      bytes: cursor.bytes.slice(start, end),
      state: this.create(name),
    };
    this.byName.set(name, entry);
    this.byHash.set(hash, entry);
    return entry;
  }
}
