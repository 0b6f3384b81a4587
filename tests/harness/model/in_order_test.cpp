#include "model/in_order.hpp"

#include <latch>
#include <new>

#include <gtest/gtest.h>

namespace lockstep {
namespace {

TEST(InOrder, WhatAFoldThrowsOnAnotherThreadReachesTheCaller) {
    const std::thread::id caller = std::this_thread::get_id();
    std::latch both_at_work(2);
    const auto make_worker = [&] {
        both_at_work.arrive_and_wait();
        return [](std::size_t job) { return job; };
    };
    const auto fold = [&](std::size_t /*job*/) {
        if (std::this_thread::get_id() != caller) {
            throw std::bad_alloc();
        }
        return true;
    };
    EXPECT_THROW(run_in_order(SIZE_MAX, 2, make_worker, fold), std::bad_alloc);
}

}  // namespace
}  // namespace lockstep
