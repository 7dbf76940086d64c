// The one place where the bytes of a file or of a program's output become text.
import * as fs from 'fs';
import { isTooDense, TOO_DENSE, YAML_LIMITS } from './yaml-reader';

export const STDIN = '-';

/** How messages name a path. */
export function nameOf(file: string): string {
  return file === STDIN ? '<stdin>' : file;
}

/** The text of a file, a pipe or standard input, with `\n` for every kind of line end. */
export function readText(file: string): string {
  const descriptor = file === STDIN ? 0 : fs.openSync(file, 'r');
  try {
    const text = decode(readBytes(descriptor, nameOf(file)), nameOf(file));
    // Even replacing its line ends could fill the heap.
    if (isTooDense(text)) throw new Error(`${nameOf(file)}:1: ${TOO_DENSE}`);
    // Files that were joined with `cat` keep their byte order marks.
    return text.replace(/^\uFEFF/gm, '').replace(/\r\n?/g, '\n');
  } finally {
    if (file !== STDIN) fs.closeSync(descriptor);
  }
}

/** UTF-8 that a program wrote, with nothing normalized. It never throws: a stray byte becomes U+FFFD. */
export function verbatimText(bytes: Buffer): string {
  return bytes.toString('utf8');
}

/** For a file that Keelson wrote, or that is compared with what it would write. */
export function readVerbatim(file: string): string {
  return verbatimText(fs.readFileSync(file));
}

/** A file that need not be text and may have any size, in pieces with a character for each byte. */
export function* readPieces(file: string): Iterable<string> {
  const descriptor = fs.openSync(file, 'r');
  try {
    for (let count = readChunk(descriptor); count > 0; count = readChunk(descriptor)) yield chunk.toString('latin1', 0, count);
  } finally {
    fs.closeSync(descriptor);
  }
}

const chunk = Buffer.allocUnsafe(2 ** 16);

/** Reads in pieces, since a pipe does not tell its size and need never end. */
function readBytes(descriptor: number, name: string): Buffer {
  const pieces: Buffer[] = [];
  for (let size = 0; size <= YAML_LIMITS.bytes;) {
    const count = readChunk(descriptor);
    if (count === 0) return Buffer.concat(pieces);
    pieces.push(Buffer.from(chunk.subarray(0, count)));
    size += count;
  }
  throw new Error(`${name}:1: is larger than ${YAML_LIMITS.bytes / 2 ** 20} MiB; split it`);
}

function readChunk(descriptor: number): number {
  for (;;) {
    try {
      return fs.readSync(descriptor, chunk);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows reports the end of a pipe as an error, and a non-blocking pipe may just be empty for now.
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

/** YAML allows UTF-16, which Windows PowerShell writes. A byte order mark gives it away, or else the zero byte of the first character. */
function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return 'utf-16be';
  return 'utf-8';
}

function decode(bytes: Buffer, name: string): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const [before] = new TextDecoder(encoding).decode(bytes).split('\uFFFD', 1);
    let line = 1;
    for (let at = before.indexOf('\n'); at >= 0; at = before.indexOf('\n', at + 1)) line++;
    throw new Error(`${name}:${line}: is neither UTF-8 nor UTF-16; save it as UTF-8`);
  }
}
