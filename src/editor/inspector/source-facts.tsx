import { counted, formatCount } from '../../base/format';
import type { SourceSummary } from '../../engine/plain';
import { activeGridOf, useEditor } from '../state/store';
import { Fact, Facts } from './facts';
import { useUnhurried } from './use-unhurried';

function distinct(texts: readonly (string | undefined)[]): string {
  return [...new Set(texts.filter(Boolean))].join(', ');
}

export function SourceFacts() {
  const inputs = useEditor((state) => activeGridOf(state)?.inputs);
  const all = useUnhurried(({ summary }) => summary?.sources);
  const used = new Set(inputs?.map(({ source }) => source));
  const sources = all?.filter(({ id }) => used.has(id)) ?? [];
  if (sources.length === 0) return null;
  const total = (key: 'points' | 'skipped' | 'triangles') => {
    const count = sources.reduce((sum, source) => sum + source[key], 0);
    return count > 0 && formatCount(count);
  };
  const listed = (text: (source: SourceSummary) => string | undefined) => distinct(sources.map(text));
  const facts = {
    From: sources.length === 1 ? sources[0].name : counted(sources.length, 'source'),
    Format: listed(({ format }) => format),
    Records: total('points'),
    Skipped: total('skipped'),
    Triangles: total('triangles'),
    CRS: listed(({ crs }) => distinct([crs?.name, crs?.epsg ? `EPSG:${crs.epsg}` : undefined])),
    Units: listed(({ crs }) => distinct([crs?.horizontalUnit, crs?.verticalUnit])),
  };
  return (
    <Facts>
      {Object.entries(facts).map(
        ([label, text]) =>
          text && (
            <Fact key={label} label={label}>
              {text}
            </Fact>
          ),
      )}
    </Facts>
  );
}
