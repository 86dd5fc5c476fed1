import {
  ChevronDown,
  Download,
  FilePlus,
  Files,
  FolderOpen,
  History,
  Keyboard,
  Moon,
  Redo2,
  Save,
  Share,
  Sparkles,
  Sun,
  Undo2,
} from 'lucide-react';
import { DEFAULT_EXPORT } from '../../engine/export/settings';
import { sampleRecipe } from '../../engine/recipe';
import { IconButton } from '../controls/icon-button';
import { Menu, MenuGroup, MenuItem } from '../controls/menu';
import { exportFile, saveProject } from '../export/saving';
import { chooseFiles } from '../session/file-chooser';
import { replaceProject } from '../session/opening';
import { useWorkbench } from '../session/workbench';
import { redo, undo } from '../state/changes';
import { recipeOf, showDialog, useEditor } from '../state/store';
import { toggleTheme } from '../state/theme';
import { NewProject, Solids } from './making';
import { SideToggle } from './side-panel';

export function Brand() {
  return (
    <h1 className="brand">
      <img src="./icon.svg" alt="" width={22} height={22} />
      Voxleaf
    </h1>
  );
}

function ProjectMenu() {
  const { queue } = useWorkbench();
  const trigger = (
    <button type="button" className="button quiet">
      Project
      <ChevronDown size={13} aria-hidden />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuGroup>
        <NewProject />
        <MenuItem icon={FilePlus} label="Add files as one grid…" onSelect={() => chooseFiles('add')} />
        <MenuItem icon={Files} label="Add files, one grid each…" onSelect={() => chooseFiles('separate')} />
      </MenuGroup>
      <Solids />
      <MenuGroup>
        <MenuItem icon={Save} label="Save project" hint=".voxleaf" onSelect={() => queue.afterEdits(saveProject)} />
        <MenuItem icon={History} label="Autosaves…" onSelect={() => showDialog('autosaves')} />
        <MenuItem
          icon={Sparkles}
          label="Open the sample"
          onSelect={() => replaceProject(sampleRecipe(), 'Open sample')}
        />
      </MenuGroup>
    </Menu>
  );
}

function UndoRedo() {
  const { queue } = useWorkbench();
  const done = useEditor(({ history }) => (history.past.length > 0 ? history.present.label : undefined));
  const undone = useEditor(({ history }) => history.future.at(-1)?.label);
  return (
    <>
      <IconButton
        icon={Undo2}
        label="Undo"
        hint={done}
        disabled={done === undefined}
        onClick={() => queue.afterEdits(undo)}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        hint={undone}
        disabled={undone === undefined}
        onClick={() => queue.afterEdits(redo)}
      />
    </>
  );
}

export function Header() {
  const { queue } = useWorkbench();
  const isDark = useEditor(({ view }) => view.theme === 'dark');
  const isEmpty = useEditor((state) => !recipeOf(state).grids.some(({ visible }) => visible));
  return (
    <header className="header">
      <Brand />
      <button
        type="button"
        className="button quiet"
        title="Open a point cloud, mesh, grid or project"
        onClick={() => chooseFiles('open')}
      >
        <FolderOpen size={14} aria-hidden />
        Open
      </button>
      <ProjectMenu />
      <span className="divider" />
      <UndoRedo />
      <span className="spacer" />
      <SideToggle side="recipe" />
      <SideToggle side="inspector" />
      <IconButton icon={Keyboard} label="Shortcuts" hint="?" onClick={() => showDialog('shortcuts')} />
      <IconButton icon={isDark ? Sun : Moon} label={isDark ? 'Light theme' : 'Dark theme'} onClick={toggleTheme} />
      <span className="divider" />
      <button type="button" className="button" disabled={isEmpty} onClick={() => showDialog('export')}>
        <Share size={14} aria-hidden />
        Export…
      </button>
      <button
        type="button"
        className="button primary"
        title="The visible grids as NanoVDB, with their values or as index grids"
        disabled={isEmpty}
        onClick={() => queue.afterEdits(() => exportFile(DEFAULT_EXPORT))}
      >
        <Download size={14} aria-hidden />
        Download .nvdb
      </button>
    </header>
  );
}
