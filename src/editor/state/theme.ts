import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { changeView, useEditor, type ViewSettings } from './store';

/** Null follows the system. */
const useChoice = create(
  persist<{ theme: ViewSettings['theme'] | null }>(() => ({ theme: null }), { name: 'voxleaf-theme' }),
);

export function followTheme(): void {
  const light = matchMedia('(prefers-color-scheme: light)');
  const apply = () => {
    const theme = useChoice.getState().theme ?? (light.matches ? 'light' : 'dark');
    document.documentElement.dataset.theme = theme;
    changeView({ theme });
  };
  light.addEventListener('change', apply);
  useChoice.subscribe(apply);
  apply();
}

export function toggleTheme(): void {
  useChoice.setState({ theme: useEditor.getState().view.theme === 'dark' ? 'light' : 'dark' });
}
