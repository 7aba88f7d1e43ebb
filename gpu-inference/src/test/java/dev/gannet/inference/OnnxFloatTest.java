package dev.gannet.inference;

class OnnxFloatTest extends BackendContract {
  OnnxFloatTest() {
    super(InferenceSettings.Library.ONNX, false);
  }
}
