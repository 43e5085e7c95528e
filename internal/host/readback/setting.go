package readback

var settingCodec = codec{}
