import { defineTask } from '../../index/workers/task.js';

export const SEARCH_TEXT = defineTask('search', async () => (await import('./text-search.js')).searchText);
