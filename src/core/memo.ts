/** Results of work that a run would otherwise repeat. Past `mostBytes`, those unused for longest are forgotten. */
export class Memo<Value> {
  readonly #values = new Map<string, Value>();
  #bytes = 0;

  constructor(
    private readonly mostBytes: number,
    private readonly sizeOf: (value: Value) => number,
  ) {}

  /** The value under `key`, which is then forgotten. */
  take(key: string): Value | undefined {
    const value = this.#values.get(key);
    if (value !== undefined && this.#values.delete(key)) this.#bytes -= this.sizeOf(value);
    return value;
  }

  async get(key: string, work: () => Promise<Value>): Promise<Value> {
    const value = this.take(key) ?? (await work());
    // Another call may have done the same work meanwhile.
    this.take(key);
    this.#values.set(key, value);
    this.#bytes += this.sizeOf(value);
    for (const oldest of this.#values.keys()) {
      if (this.#bytes <= this.mostBytes) break;
      this.take(oldest);
    }
    return value;
  }
}
