.PHONY: run test test-plugin wasm lint soak levels bench media platforms dist

TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
HEADLESS := --release --no-default-features --features cli
WASM := wasm32-unknown-unknown

run:
	@.ci/packages play
	cargo run --locked

test:
	@.ci/packages play test
	cargo test --locked

test-plugin:
	cargo test --locked --no-default-features

wasm:
	[ -d "$$(rustc --print target-libdir --target $(WASM))" ] || rustup target add $(WASM)
	cargo build --locked --lib --no-default-features --target $(WASM)

lint:
	@.ci/packages play
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --all-targets --no-default-features -- -D warnings
	cargo clippy --locked --all-targets --no-default-features --features scenes -- -D warnings
	cargo clippy --locked --all-targets --no-default-features --features cli -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps

soak:
	cargo test --locked $(HEADLESS) --test suite soak -- --ignored --nocapture

levels:
	cargo test --locked $(HEADLESS) --test suite measured -- --ignored --nocapture

bench:
	@.ci/packages bench
	cargo build --locked $(HEADLESS)
	cd benches/peers && cargo build --locked --release --target-dir "$(TARGET)/peers"
	python3 benches/compare.py "$(TARGET)/release/carom" "$(TARGET)/peers/release/peers" $(TABLES)

media:
	@.ci/packages play test media
	cargo build --locked --bins --example tutorial
	docs/media/capture "$(TARGET)/debug"

platforms:
	@.ci/packages platforms
	.ci/platforms "$(TARGET)/platforms"

dist:
	@.ci/packages play
	.ci/dist "$(TARGET)"
