# The third-party models. Their weights come from the hub or from VISITANT_MODELS.
detector:
  repo: opencv/face_detection_yunet
  file: face_detection_yunet_2023mar_int8bq.onnx
  sha256: 49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10
  licence: MIT
embedders:
  sface:
    repo: opencv/face_recognition_sface
    file: face_recognition_sface_2021dec_int8bq.onnx
    sha256: fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee
    licence: Apache-2.0
    channels: rgb
    mean: 0
    std: 1
