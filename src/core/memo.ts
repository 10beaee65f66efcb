/** Results of work that a run would otherwise repeat. Past `mostBytes`, those unused for longest are forgotten. */
export class Memo<Value> {
  readonly #values = new Map<string, { value: Value; size: number }>();
  #bytes = 0;

  constructor(
    private readonly mostBytes: number,
    private readonly sizeOf: (value: Value) => number,
  ) {}

  /** The value under `key`, which is then forgotten. */
  take(key: string): Value | undefined {
    const kept = this.#values.get(key);
    if (kept && this.#values.delete(key)) this.#bytes -= kept.size;
    return kept?.value;
  }

  async get(key: string, work: () => Promise<Value>): Promise<Value> {
    return this.find(key) ?? this.keep(key, await work());
  }

  /** The value under `key`, which then counts as just used. */
  find(key: string): Value | undefined {
    const kept = this.#values.get(key);
    if (kept && this.#values.delete(key)) this.#values.set(key, kept);
    return kept?.value;
  }

  keep(key: string, value: Value): Value {
    // Another call may have done the same work meanwhile.
    this.take(key);
    const size = this.sizeOf(value);
    if (size > this.mostBytes) return value;
    this.#values.set(key, { value, size });
    this.#bytes += size;
    for (const oldest of this.#values.keys()) {
      if (this.#bytes <= this.mostBytes) break;
      this.take(oldest);
    }
    return value;
  }
}
