import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** The most GPU memory that the user allows, in bytes. It belongs to this computer, not to a project. */
export const useMemoryBudget = create(persist<{ bytes?: number }>(() => ({}), { name: 'voxleaf-memory' }));
