; A tank of fish, in Blitz3D. The models have no textures and no clips of their own: this source gives them those.
Graphics3D 800, 600
SetBuffer BackBuffer()
Include "source\fish.bb"

camera = CreateCamera()
CameraClsColor camera, 20, 70, 100
PositionEntity camera, 0, 2, -12
RotateEntity CreateLight(), 60, 30, 0

; The leaf was modelled lying flat, and is stood up as a weed. Flag 4 cuts out its black.
weed = LoadMesh("media\weed.x")
RotateMesh weed, -90, 0, 0
ScaleMesh weed, .5, 2, 1
EntityTexture weed, LoadTexture("media\weed.bmp", 1 + 4)
EntityFX weed, 16

For i = 1 To 3
	AddFish(Plain)
Next
AddFish(Golden)

While Not KeyHit(1)
	UpdateFish()
	UpdateWorld
	RenderWorld
	Flip
Wend
End
