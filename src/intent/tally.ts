/** A map from items to numbers, in which a missing item counts as zero. */
export class Tally<T> extends Map<T, number> {
  of(item: T): number {
    return this.get(item) ?? 0;
  }

  add(item: T, amount = 1): void {
    this.set(item, this.of(item) + amount);
  }

  /** Keeps the higher of the two, and tells whether that is the new one. */
  raise(item: T, amount: number): boolean {
    const higher = amount > this.of(item);
    if (higher) this.set(item, amount);
    return higher;
  }

  /** Highest first. */
  top(count = Infinity): [T, number][] {
    return [...this].sort((a, b) => b[1] - a[1]).slice(0, count);
  }
}
