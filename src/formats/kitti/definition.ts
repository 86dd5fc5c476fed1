import { defineFormat } from '../definition';

/** Two formats without a magic number share the extension. */
export const kittiFormat = defineFormat({
  label: 'KITTI or COLMAP',
  extensions: ['bin'],
  async readPoints(source, name) {
    const { isColmap, openColmap } = await import('../colmap/points');
    const open = (await isColmap(source, name)) ? openColmap : (await import('./points')).openKitti;
    return open(source, name);
  },
});
