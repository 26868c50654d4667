// The entry point of every worker thread in the pool.
import { serveTasks } from '../../index/workers/task.js';
import { INDEX_TASKS } from '../../index/workers/tasks.js';
import { COUNT_WORDS, CUT_PASSAGES } from '../../intent/corpus/tasks.js';
import { SEARCH_TEXT } from '../reading/tasks.js';

serveTasks([...INDEX_TASKS, COUNT_WORDS, CUT_PASSAGES, SEARCH_TEXT]);
