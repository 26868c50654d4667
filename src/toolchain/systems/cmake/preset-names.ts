import { wordsOfFileName } from '../../../workspace/file-kinds.js';

const UNSUITABLE =
  /^(win\w*|msvc|vs|mingw|msys|xcode|mac\w*|darwin|osx|ios|android|wasm|emscripten|arm\w*|cross|\w*san|sanit\w*|cov\w*|tidy|lint|fuzz\w*|bench\w*|docs?|package|install|cuda)$/;

/** Whether the name of a preset or of a build folder tells of another platform, or of a check other than the tests. */
export const isForAnotherPurpose = (name: string): boolean =>
  wordsOfFileName(name).some((word) => UNSUITABLE.test(word));
