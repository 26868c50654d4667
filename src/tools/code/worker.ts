// The entry of every thread of the pool.
import { serveTasks } from '../../index/workers/task.js';
import { INDEX_TASKS } from '../../index/workers/tasks.js';
import { SEARCH_TEXT } from './tasks.js';

serveTasks([...INDEX_TASKS, SEARCH_TEXT]);
