const MAX_STRING_BYTES = 256;
const MAX_DEPTH = 4;
const MAX_OUTPUT_BYTES = 256 * 1024;

const [QUOTE, BACKSLASH, U, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\u[]{}');

export interface Abridger {
  write(bytes: Uint8Array): void;
  /** Empty where even the abridged text is too long. */
  text(): string;
}

/**
 * Shrinks JSON of any size as it streams by: long strings are cut and deeply nested values emptied. A row that holds a
 * whole file or image thus still gives up its id and token counts.
 */
export function createAbridger(): Abridger {
  const output = Buffer.allocUnsafe(MAX_OUTPUT_BYTES);
  let length = 0;
  let depth = 0;
  let isInString = false;
  let isEscaped = false;
  let hexDigitsLeft = 0;
  let stringBytes = 0;
  let isCut = false;

  function keepsInString(byte: number): boolean {
    if (isEscaped) {
      isEscaped = false;
      if (byte === U) hexDigitsLeft = 4;
    } else if (byte === QUOTE) {
      isInString = false;
      return true;
    } else if (hexDigitsLeft > 0) {
      hexDigitsLeft--;
    } else {
      // Only here, between escapes, can a string be cut and stay valid.
      isCut = stringBytes >= MAX_STRING_BYTES;
      isEscaped = byte === BACKSLASH;
    }
    stringBytes++;
    return !isCut;
  }

  function keeps(byte: number): boolean {
    if (isInString) return keepsInString(byte) && depth <= MAX_DEPTH;
    if (byte === OPEN_LIST || byte === OPEN_OBJECT) return depth++ <= MAX_DEPTH;
    if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) return --depth <= MAX_DEPTH;
    if (byte === QUOTE) {
      isInString = true;
      stringBytes = hexDigitsLeft = 0;
    }
    return depth <= MAX_DEPTH;
  }

  return {
    write(bytes) {
      for (let index = 0; index < bytes.length; index++) {
        const byte = bytes[index] ?? 0;
        if (keeps(byte) && length++ < MAX_OUTPUT_BYTES) output[length - 1] = byte;
      }
    },
    text: () => (length > MAX_OUTPUT_BYTES ? '' : output.toString('utf8', 0, length)),
  };
}
