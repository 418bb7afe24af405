import { wireTag, type ProtobufCursor } from '../binary/protobuf';
import type { Scalar } from '../run';

// From TensorBoard's summary.proto and the hparams plugin's plugin_data.proto.
const PLUGIN_DATA = wireTag.delimited(1);
const PLUGIN_NAME = wireTag.delimited(1);
const PLUGIN_CONTENT = wireTag.delimited(2);
const SESSION_START = wireTag.delimited(3);
const HPARAM = wireTag.delimited(1);
const HPARAM_NAME = wireTag.delimited(1);
const HPARAM_VALUE = wireTag.delimited(2);
const NUMBER = wireTag.fixed64(2);
const TEXT = wireTag.delimited(3);
const FLAG = wireTag.varint(4);

/** The plugin that the metadata at the cursor names, or "" if it names none. */
export function pluginName(cursor: ProtobufCursor, end: number): string {
  let name = '';
  within(cursor, end, [PLUGIN_DATA, PLUGIN_NAME], (limit) => (name = cursor.text(limit)));
  return name;
}

export function readHparams(cursor: ProtobufCursor, end: number, hparams: Map<string, Scalar>): void {
  within(cursor, end, [PLUGIN_DATA, PLUGIN_CONTENT, SESSION_START, HPARAM], (limit) => {
    let name = '';
    let value: Scalar | undefined;
    cursor.message(limit, (tag, entryEnd) => {
      if (tag === HPARAM_NAME) name = cursor.text(entryEnd);
      else if (tag === HPARAM_VALUE) value = readValue(cursor, entryEnd);
    });
    if (value !== undefined) hparams.set(name, value);
  });
}

function readValue(cursor: ProtobufCursor, limit: number): Scalar | undefined {
  let value: Scalar | undefined;
  cursor.message(limit, (tag, end) => {
    if (tag === NUMBER) value = cursor.double();
    else if (tag === TEXT) value = cursor.text(end);
    else if (tag === FLAG) value = cursor.varint() !== 0;
  });
  return value;
}

/** Calls `read` at each field that the path of nested tags leads to. */
function within(cursor: ProtobufCursor, end: number, path: number[], read: (limit: number) => void): void {
  cursor.fields(end, (tag) => {
    if (tag !== path[0]) return;
    if (path.length === 1) read(end);
    else within(cursor, cursor.enter(end), path.slice(1), read);
  });
}
