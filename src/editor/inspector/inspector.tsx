import { CircleAlert, TriangleAlert } from 'lucide-react';
import { useShallow } from 'zustand/react/shallow';
import { labelOf } from '../../engine/labels';
import { Section } from '../controls/layout';
import { activeGridOf, activeSummaryOf, isOutOfDate, recipeOf, useEditor } from '../state/store';
import { FileMap } from './file-map';
import { Histograms } from './histograms';
import { Measures } from './measures';
import { Memory } from './memory';
import { Placement } from './placement';
import { SourceFacts } from './source-facts';
import { Headline, TreeFacts } from './tree-facts';
import { VoxelDetails } from './voxel';

const MAX_NOTICES = 6;

function Notices() {
  const notices = useEditor(useShallow(({ summary }) => [...new Set(summary?.notices)]));
  const more = notices.length - MAX_NOTICES;
  return (
    <div className="notices" role="status">
      {[...notices.slice(0, MAX_NOTICES), ...(more > 0 ? [`And ${more} more.`] : [])].map((text) => (
        <p key={text} className="hint warning">
          <TriangleAlert size={14} aria-hidden />
          {text}
        </p>
      ))}
    </div>
  );
}

function Title() {
  return <small>{useEditor((state) => labelOf(recipeOf(state), activeGridOf(state)?.id ?? ''))}</small>;
}

/** It stays when the message about the failure has been dismissed. */
function Failure() {
  const isOld = useEditor(isOutOfDate);
  const message = useEditor(({ failure }) => failure?.message);
  const hasFigures = useEditor((state) => activeSummaryOf(state) !== undefined);
  if (!message || (hasFigures && !isOld)) return null;
  return (
    <p className="hint failure">
      <CircleAlert size={14} aria-hidden />
      <span>
        <b>{isOld ? 'Out of date.' : 'Not built.'}</b>{' '}
        {isOld && 'The picture and these figures are from before the last changes. '}
        {message}
      </span>
    </p>
  );
}

export function Inspector() {
  const isOld = useEditor(isOutOfDate);
  return (
    <section className="side inspector" aria-label="Inspector" data-old={isOld}>
      <div className="side-title">
        <h2>Inspector</h2>
        <Title />
      </div>
      <Failure />
      <Headline />
      <Notices />
      <Section title="Tree">
        <TreeFacts />
      </Section>
      <Measures />
      <Section title="Voxel">
        <VoxelDetails />
      </Section>
      <Section title="File map">
        <FileMap />
      </Section>
      <Section title="Histograms">
        <Histograms />
      </Section>
      <Section title="Transform and bounds">
        <Placement />
      </Section>
      <Section title="Source">
        <SourceFacts />
      </Section>
      <Section title="GPU memory">
        <Memory />
      </Section>
    </section>
  );
}
