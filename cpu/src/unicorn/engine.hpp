// Owns a Unicorn engine, and turns its errors into exceptions.
#pragma once

#include <memory>

#include <unicorn/unicorn.h>

namespace lockstep::cpu {

/// Throws std::runtime_error unless `error` is UC_ERR_OK.
void check(uc_err error, const char* action);

/// Of the library that is loaded, which need not be the one whose headers the build saw.
inline bool unicorn_is_at_least(unsigned major, unsigned minor, unsigned patch) {
    return uc_version(nullptr, nullptr) >= (major << 24U | minor << 16U | patch << 8U);
}

struct EngineCloser {
    void operator()(uc_engine* engine) const { uc_close(engine); }
};
using Engine = std::unique_ptr<uc_engine, EngineCloser>;

struct ContextFreer {
    void operator()(uc_context* context) const { uc_context_free(context); }
};
using Context = std::unique_ptr<uc_context, ContextFreer>;

/// A big-endian engine that ignores the `until` of uc_emu_start, which leaks memory on every start.
Engine open_engine(uc_arch architecture, int mode, int model);

Context save_context(uc_engine* engine);

}  // namespace lockstep::cpu
