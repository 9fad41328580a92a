# Run by `sam build`, which needs uv and python3.13 on the PATH: `make build` sees to both.
# SAM does not pass on the template's Architecture, so it comes from the environment.
ARCHITECTURE ?= arm64
PLATFORM := $(subst arm64,aarch64,$(ARCHITECTURE))-manylinux_2_34
TARGET := $(ARTIFACTS_DIR)/python
# The towns and carriers of phone numbers would take the layer over Lambda's limit.
UNUSED := phonenumbers/geodata phonenumbers/carrierdata

.PHONY: build-CoreLayer

# Lambda cannot write bytecode, and zipping loses the file times that would vouch for ours.
build-CoreLayer:
	PYC_INVALIDATION_MODE=UNCHECKED_HASH uv pip install --quiet -r requirements.txt \
		--target "$(TARGET)" --python python3.13 --python-platform $(PLATFORM) \
		--only-binary :all: --link-mode copy --compile-bytecode
	rm -r $(addprefix "$(TARGET)"/,$(UNUSED))
	cp -R tickler "$(TARGET)/"
	find "$(TARGET)/tickler" -name __pycache__ -prune -exec rm -r {} +
	python3.13 -m compileall -q --invalidation-mode unchecked-hash -s "$(ARTIFACTS_DIR)" -p /opt \
		"$(TARGET)/tickler"
