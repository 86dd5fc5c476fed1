/** The items in order, in runs that are as long as keeps each sum of their costs within 1. A costlier item is alone. */
export function runsWithin<Item>(items: readonly Item[], costsOf: (item: Item) => readonly number[]): Item[][] {
  const runs: Item[][] = [];
  let sums: readonly number[] = [];
  for (const item of items) {
    const costs = costsOf(item);
    const added = sums.map((sum, index) => sum + costs[index]);
    const joins = runs.length > 0 && added.every((sum) => sum <= 1);
    if (joins) runs[runs.length - 1].push(item);
    else runs.push([item]);
    sums = joins ? added : costs;
  }
  return runs;
}
