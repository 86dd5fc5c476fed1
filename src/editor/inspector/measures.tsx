import type { Measures as Measured } from '../../engine/session/questions';
import { Section } from '../controls/layout';
import { formatNumber, unitSymbol } from '../format';
import { activeGridOf, type EditorState, unitOf, useEditor } from '../state/store';
import { editsLevelSet } from '../tools/options/blend-option';
import { Fact, Facts } from './facts';
import { type Query, useQuery } from './use-query';

const MEASURES: Query<Measured> = {
  name: 'measures',
  key: (state) => activeGridOf(state)?.id,
  run: (session, state) => session.measures(activeGridOf(state)?.id ?? ''),
};

const hasInside = (state: EditorState) => editsLevelSet(state) || activeGridOf(state)?.mode === 'solid';

function Figures() {
  const { value, failure, pending } = useQuery(MEASURES);
  const unit = unitSymbol(useEditor(unitOf)) || 'units';
  if (!value) return <p className="empty">{failure ?? 'Measuring…'}</p>;
  return (
    <div data-pending={pending}>
      <Facts>
        <Fact label="Volume">{`${formatNumber(value.volume, 5)} ${unit}³`}</Fact>
        <Fact label="Area" help="Of the smooth mesh">{`${formatNumber(value.area, 5)} ${unit}²`}</Fact>
      </Facts>
    </div>
  );
}

/** The volume and the area of a level set or a solid. */
export function Measures() {
  if (!useEditor(hasInside)) return null;
  return (
    <Section title="Measures">
      <Figures />
    </Section>
  );
}
