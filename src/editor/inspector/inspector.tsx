import { TriangleAlert } from 'lucide-react';
import { useShallow } from 'zustand/react/shallow';
import { Section } from '../controls/layout';
import { activeGridOf, useEditor } from '../state/store';
import { FileMap } from './file-map';
import { Histograms } from './histograms';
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
  return <small>{useEditor((state) => activeGridOf(state)?.name)}</small>;
}

export function Inspector() {
  return (
    <section className="side inspector" aria-label="Inspector">
      <div className="side-title">
        <h2>Inspector</h2>
        <Title />
      </div>
      <Headline />
      <Notices />
      <Section title="Tree">
        <TreeFacts />
      </Section>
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
