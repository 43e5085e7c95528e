package readback

var permissionCodec = codec{}
