/** An edge as one of its ends sees it. */
class Entry {
  earlier: Entry | undefined;
  later: Entry | undefined;
  /** The same edge, as the other end sees it. */
  twin: Entry = this;

  constructor(
    readonly list: EdgeList,
    readonly otherEnd: number,
  ) {
    this.earlier = list.last;
    if (list.last) list.last.later = this;
    list.last = this;
  }

  remove(): void {
    if (this.earlier) this.earlier.later = this.later;
    if (this.later) this.later.earlier = this.earlier;
    else this.list.last = this.earlier;
  }
}

/** The edges into or out of a vertex, oldest first. They are linked, because a fan's hub loses them in any order. */
export class EdgeList {
  last: Entry | undefined;

  constructor(private readonly vertex: number) {}

  /** The other ends of its last `count` edges. */
  newest(count: number): number[] {
    const ends = [];
    for (let entry = this.last; entry && ends.length < count; entry = entry.earlier) ends.push(entry.otherEnd);
    return ends.reverse();
  }

  /** Adds an edge to both lists. */
  link(other: EdgeList): void {
    const [here, there] = [new Entry(this, other.vertex), new Entry(other, this.vertex)];
    here.twin = there;
    there.twin = here;
  }

  /** Removes the newest edge that both lists have, if any. It takes as long as the shorter list. */
  unlink(other: EdgeList): boolean {
    for (let here = this.last, there = other.last; here && there; here = here.earlier, there = there.earlier) {
      const shared = here.twin.list === other ? here : there.twin.list === this ? there : undefined;
      if (!shared) continue;
      shared.remove();
      shared.twin.remove();
      return true;
    }
    return false;
  }
}
