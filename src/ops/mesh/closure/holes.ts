import TinyQueue from 'tinyqueue';
import { cutPolygon } from '../../../model/polygon';
import { areaOf, spannedArea, squaredDistance } from '../geometry';
import { EdgeList } from './edge-lists';

/** Of the edges into and out of one vertex. More would make the search quadratic. */
const EDGES_TRIED = 8;

/** A loop that spans less than this share of its squared length is a crack. */
const MAX_CRACK_AREA = 1e-3;

type AddTriangle = (a: number, b: number, c: number) => void;

interface Ear {
  readonly from: number;
  readonly tip: number;
  readonly to: number;
  readonly area: number;
}

/** The directed edges around the holes of a surface. As many lead into a vertex as out of it. */
export class Rims {
  private readonly links = new Map<number, { readonly from: EdgeList; readonly to: EdgeList }>();

  constructor(private readonly positions: Float64Array) {}

  /** An edge cancels one that runs the other way. */
  add(from: number, to: number): void {
    if (from === to) return;
    const [end, start] = [this.linksOf(to), this.linksOf(from)];
    if (!end.to.unlink(start.from)) start.to.link(end.from);
  }

  /** Gives triangles that close every hole. */
  fill(addTriangle: AddTriangle): void {
    const cover: AddTriangle = (from, tip, to) => {
      addTriangle(to, tip, from);
      this.add(to, tip);
      this.add(tip, from);
      this.add(from, to);
    };
    for (const loop of this.simpleLoops()) if (this.isWide(loop)) cutPolygon(this.positions, loop, loop.length, cover);
    this.clipEars(cover);
  }

  /** The rims that touch no other. */
  private simpleLoops(): number[][] {
    const seen = new Set<number>();
    return [...this.links.keys()].flatMap((first) => {
      const loop: number[] = [];
      let vertex = first;
      while (!seen.has(vertex)) {
        const targets = this.linksOf(vertex).to.newest(2);
        if (targets.length !== 1) break;
        seen.add(vertex);
        loop.push(vertex);
        [vertex] = targets;
      }
      return loop.length > 0 && vertex === first ? [loop] : [];
    });
  }

  private isWide(loop: number[]): boolean {
    const sides = loop.map((vertex, at) =>
      Math.sqrt(squaredDistance(this.positions, vertex, loop[(at + 1) % loop.length])),
    );
    return spannedArea(this.positions, loop) > sides.reduce((sum, side) => sum + side) ** 2 * MAX_CRACK_AREA;
  }

  /** Taking the smallest triangles first keeps those of a crack inside it. */
  private clipEars(cover: AddTriangle): void {
    const earsAt = (tips: number[]) => tips.flatMap((tip) => this.smallestEar(tip) ?? []);
    const queue = new TinyQueue(earsAt([...this.links.keys()]), (a, b) => a.area - b.area);
    for (let queued = queue.pop(); queued; queued = queue.pop()) {
      const ear = this.smallestEar(queued.tip);
      // The change that made this entry stale also queued a new one.
      if (!ear || ear.area !== queued.area) continue;
      const { from, tip, to } = ear;
      cover(from, tip, to);
      for (const changed of earsAt([from, tip, to])) queue.push(changed);
    }
  }

  private linksOf(vertex: number) {
    let links = this.links.get(vertex);
    if (!links) this.links.set(vertex, (links = { from: new EdgeList(vertex), to: new EdgeList(vertex) }));
    return links;
  }

  private smallestEar(tip: number): Ear | undefined {
    const links = this.linksOf(tip);
    let smallest: Ear | undefined;
    const targets = links.to.newest(EDGES_TRIED);
    for (const from of links.from.newest(EDGES_TRIED)) {
      for (const to of targets) {
        const area = areaOf(this.positions, from, tip, to);
        if (!smallest || area < smallest.area) smallest = { from, tip, to, area };
      }
    }
    return smallest;
  }
}
