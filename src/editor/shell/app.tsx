import { Group, Panel, Separator } from 'react-resizable-panels';
import { Inspector } from '../inspector/inspector';
import { BuildPanel } from '../panels/build-panel';
import { Outliner } from '../panels/outliner';
import { StepsPanel } from '../panels/steps-panel';
import { useBusy } from '../state/busy';
import { useEditor } from '../state/store';
import { Stage } from '../view/stage';
import { Dialogs } from './dialogs';
import { DropTarget } from './drop-target';
import { Header } from './header';
import { NoGpu, NotLoaded } from './no-gpu';
import { SidePanel } from './side-panel';
import { StatusBar } from './status-bar';

/** Outside React's rendering, so that it is true from the very moment of a change. */
function showBusy(main: HTMLElement | null) {
  const show = (count: number) => {
    const busy = String(count > 0);
    if (main && main.ariaBusy !== busy) main.ariaBusy = busy;
  };
  show(useBusy.getState());
  return useBusy.subscribe(show);
}

export function App() {
  const loadFailure = useEditor((state) => state.loadFailure);
  const gpuFailure = useEditor((state) => state.gpuFailure);
  if (loadFailure !== null) return <NotLoaded reason={loadFailure} />;
  if (gpuFailure !== null) return <NoGpu reason={gpuFailure} />;
  return (
    <>
      <Header />
      <main ref={showBusy} className="workspace">
        <Group>
          <SidePanel side="recipe">
            <section className="side" aria-label="Recipe">
              <Outliner />
              <BuildPanel />
              <StepsPanel />
            </section>
          </SidePanel>
          <Separator className="splitter" aria-label="Width of the recipe panel" />
          <Panel id="stage" minSize={120}>
            <Stage />
          </Panel>
          <Separator className="splitter" aria-label="Width of the inspector" />
          <SidePanel side="inspector">
            <Inspector />
          </SidePanel>
        </Group>
        <DropTarget />
      </main>
      <StatusBar />
      <Dialogs />
    </>
  );
}
