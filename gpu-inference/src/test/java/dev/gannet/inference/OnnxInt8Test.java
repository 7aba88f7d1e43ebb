package dev.gannet.inference;

class OnnxInt8Test extends BackendContract {
  OnnxInt8Test() {
    super(InferenceSettings.Library.ONNX, true);
  }
}
