# Builds for this machine's processor, as OpenBench does: make EXE=name EVALFILE=/path/to/network

EXE ?= derakht
FEATURES ?=
ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif

export EVALFILE
export RUSTFLAGS ?= -C target-cpu=native

.PHONY: all
all:
	cargo build --locked --release --target-dir target/native --features "$(FEATURES)"
ifneq ($(EVALFILE),)
	@# Fails, with the cause, if the embedded file is not a sound network.
	target/native/release/derakht$(SUFFIX) eval --eval-file "$(EVALFILE)"
endif
	cp target/native/release/derakht$(SUFFIX) "$(EXE)$(SUFFIX)"
