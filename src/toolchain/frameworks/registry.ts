import { boost } from './boost.js';
import { catch2 } from './catch.js';
import { cppunitDriver } from './cppunit-driver.js';
import { doctest } from './doctest.js';
import type { Framework } from './framework.js';
import { googletest } from './googletest.js';
import { observed } from './observed.js';
import { qt } from './qt.js';

/** By the names that scripts/run-test.sh gives them. */
export const FRAMEWORKS: Partial<Record<string, Framework>> = {
  googletest,
  catch: catch2,
  catch3: catch2,
  doctest,
  boost,
  qt,
  cppunit: observed,
  'cppunit-driver': cppunitDriver,
  unittest: observed,
};
