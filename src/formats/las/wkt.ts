import type { CoordinateSystem } from '../../model/points';

interface WktNode {
  readonly keyword: string;
  readonly values: string[];
  readonly children: WktNode[];
}

const PROJECTED = /^(PROJCS|PROJCRS|PROJECTEDCRS|LOCAL_CS|ENGCRS|GEOCCS)$/;
const GEOGRAPHIC = /^(GEOGCS|GEOGCRS|GEOGRAPHICCRS|GEODCRS)$/;
const VERTICAL = /^(VERT_CS|VERTCS|VERTCRS|VERTICALCRS)$/;

/** Every node of well-known text, version 1 or 2, parents before their children. */
function parseNodes(wkt: string): WktNode[] {
  const nodes: WktNode[] = [];
  const open: WktNode[] = [];
  for (const [token, quoted, word, bracket] of wkt.matchAll(/"([^"]*)"|([\w.+-]+)\s*([[(])?|[\])]/g)) {
    if (bracket) {
      const node = { keyword: word.toUpperCase(), values: [], children: [] };
      open.at(-1)?.children.push(node);
      open.push(node);
      nodes.push(node);
    } else if (token === ']' || token === ')') open.pop();
    else open.at(-1)?.values.push(quoted ?? word);
  }
  return nodes;
}

const child = (node: WktNode | undefined, keyword: RegExp) => node?.children.find((each) => keyword.test(each.keyword));

function unitOf(system: WktNode | undefined): string | undefined {
  const unit = child(system, /UNIT$/) ?? child(child(system, /^AXIS$/), /UNIT$/);
  const name = unit?.values[0];
  if (/^(met(er|re)s?|m)$/i.test(name ?? '')) return 'metre';
  if (/^deg/i.test(name ?? '')) return 'degree';
  if (Math.abs(Number(unit?.values[1]) - 1200 / 3937) < 1e-8) return 'US survey foot';
  return Number(unit?.values[1]) === 0.3048 ? 'foot' : name;
}

export function describeWkt(wkt: string): CoordinateSystem {
  const nodes = parseNodes(wkt);
  const horizontal = nodes.find(({ keyword }) => PROJECTED.test(keyword) || GEOGRAPHIC.test(keyword));
  const [authority, code] = child(horizontal, /^(AUTHORITY|ID)$/)?.values ?? [];
  return {
    name: nodes[0]?.values[0] ?? horizontal?.values[0],
    epsg: authority?.toUpperCase() === 'EPSG' ? Number(code) || undefined : undefined,
    wkt,
    horizontalUnit: unitOf(horizontal),
    verticalUnit: unitOf(nodes.find(({ keyword }) => VERTICAL.test(keyword))),
  };
}
