const CHUNK_LENGTH = 64 * 1024;

/** The items' texts end to end, in pieces of a size that suits a stream. */
export function* chunked<Item>(
  items: Iterable<Item>,
  textOf: (item: Item) => string = String,
): Generator<string> {
  let chunk = '';
  for (const item of items) {
    chunk += textOf(item);
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}
