// The Debian 12 packages that are compared. clang compiles each as one translation unit, which includes the files
// that match `sources`. `needs` lists other packages whose headers only clang is given.
import { join } from 'node:path';
import { unpacked } from '../support/corpora.js';

export const PACKAGES = [
  { name: 'catch2', sources: ['catch2/catch.hpp'], flags: ['-DCATCH_CONFIG_MAIN'] },
  {
    name: 'googletest',
    folder: 'usr/src/googletest',
    sources: ['*/src/*-all.cc'],
    flags: ['-Igoogletest', '-Igoogletest/include', '-Igooglemock', '-Igooglemock/include'],
  },
  { name: 'libasio-dev', sources: ['asio.hpp'] },
  { name: 'libcli11-dev', sources: ['CLI/CLI.hpp'] },
  { name: 'libfmt-dev', sources: ['fmt/*.h'], flags: ['-DFMT_HEADER_ONLY'] },
  {
    name: 'libspdlog-dev',
    sources: ['spdlog/{spdlog,async}.h', 'spdlog/sinks/{*file,stdout*,dist,ostream,ringbuffer}_sink?(s).h'],
    flags: ['-DSPDLOG_FMT_EXTERNAL'],
    needs: ['libfmt-dev'],
  },
  { name: 'libtomlplusplus-dev', sources: ['toml++/toml.h'] },
  { name: 'nlohmann-json3-dev', sources: ['nlohmann/json.hpp'] },
];

/** The folder that cppmend is given as ROOT. */
export function rootOf({ name, folder = 'usr/include' }) {
  return join(unpacked(name, [name], `./${folder}/*`), folder);
}
