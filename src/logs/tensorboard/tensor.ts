import { wireTag, type ProtobufCursor } from '../binary/protobuf';

// TensorProto and TensorShapeProto, from TensorBoard's tensor.proto and tensor_shape.proto.
const DTYPE = wireTag.varint(1);
const SHAPE = wireTag.delimited(2);
const CONTENT = 4;
const STRINGS = wireTag.delimited(8);
const DIMENSION = wireTag.delimited(2);
const DIMENSION_SIZE = wireTag.varint(1);

interface NumberType {
  /** The repeated field that holds values of this type, unless they are packed in `tensor_content`. */
  field: number;
  width: number;
  fromField(cursor: ProtobufCursor): number;
  fromContent(cursor: ProtobufCursor): number;
}

const float = (cursor: ProtobufCursor): number => cursor.float();
const double = (cursor: ProtobufCursor): number => cursor.double();
const varint = (cursor: ProtobufCursor): number => cursor.varint();
const int32 = ({ view, position }: ProtobufCursor): number => view.getInt32(position, true);
const int64 = ({ view, position }: ProtobufCursor): number => Number(view.getBigInt64(position, true));

const NUMBER_TYPES = new Map<number, NumberType>([
  [1, { field: 5, width: 4, fromField: float, fromContent: float }],
  [2, { field: 6, width: 8, fromField: double, fromContent: double }],
  [3, { field: 7, width: 4, fromField: varint, fromContent: int32 }],
  [9, { field: 10, width: 8, fromField: varint, fromContent: int64 }],
]);

function elementCount(cursor: ProtobufCursor, limit: number): number {
  let count = 1;
  cursor.message(limit, (tag, shapeEnd) => {
    if (tag !== DIMENSION) return;
    let size = 0;
    cursor.message(shapeEnd, (inner) => {
      if (inner === DIMENSION_SIZE) size = cursor.varint();
    });
    count *= size;
  });
  return count;
}

/** The number in the tensor at the cursor, if it holds just one. Writers put the type and shape first. */
export function tensorNumber(cursor: ProtobufCursor, end: number): number | undefined {
  let type: NumberType | undefined;
  while (cursor.position < end) {
    const tag = cursor.varint();
    const field = tag >> 3;
    if (tag === DTYPE) type = NUMBER_TYPES.get(cursor.varint());
    else if (tag === SHAPE) {
      if (elementCount(cursor, end) !== 1) return undefined;
    } else if (type && field === CONTENT) {
      return cursor.enter(end) - cursor.position === type.width ? type.fromContent(cursor) : undefined;
    } else if (type && field === type.field) {
      if (tag === wireTag.delimited(field) && cursor.enter(end) === cursor.position) return undefined;
      return type.fromField(cursor);
    } else cursor.skip(tag, end);
  }
  // TensorFlow leaves the values out of a tensor of zeros.
  return type && 0;
}

export function tensorText(cursor: ProtobufCursor, end: number): string {
  let text = '';
  cursor.fields(end, (tag) => {
    if (tag === STRINGS) text = cursor.text(end);
  });
  return text;
}
