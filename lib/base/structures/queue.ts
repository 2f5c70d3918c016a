interface Link<Item> {
  item: Item;
  next?: Link<Item>;
}

/** First in, first out, in constant time: a long array's `shift` is not. */
export class Queue<Item> {
  size = 0;
  private head?: Link<Item>;
  private tail?: Link<Item>;

  get first(): Item | undefined {
    return this.head?.item;
  }

  *[Symbol.iterator](): Generator<Item> {
    for (let link = this.head; link; link = link.next) yield link.item;
  }

  push(item: Item): void {
    const link = { item };
    if (this.tail) this.tail.next = link;
    else this.head = link;
    this.tail = link;
    this.size += 1;
  }

  /** Puts an item before all others. */
  unshift(item: Item): void {
    this.head = { item, next: this.head };
    this.tail ??= this.head;
    this.size += 1;
  }

  shift(): Item | undefined {
    const { head } = this;
    if (!head) return undefined;
    this.head = head.next;
    if (!this.head) this.tail = undefined;
    this.size -= 1;
    return head.item;
  }
}
