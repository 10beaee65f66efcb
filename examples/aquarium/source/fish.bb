Const Plain = 1, Golden = 2

Type Fish
	Field model, swim, leap
End Type

Function AddFish.Fish(breed)
	f.Fish = New Fish
	f\model = LoadAnimMesh("media\carp.b3d")
	Select breed
		Case Plain : skin$ = "carp"
		Case Golden : skin$ = "carp_gold"
	End Select
	Paint f\model, LoadTexture("media\" + skin + ".png")
	f\swim = ExtractAnimSeq(f\model, 0, 36)
	f\leap = ExtractAnimSeq(f\model, 40, 88)
	PositionEntity f\model, Rnd(-4, 4), Rnd(0, 3), Rnd(-2, 2)
	Return f
End Function

Function Paint(entity, texture)
	If EntityClass(entity) = "Mesh" Then EntityTexture entity, texture
	For i = 1 To CountChildren(entity)
		Paint GetChild(entity, i), texture
	Next
End Function

Function UpdateFish()
	For f.Fish = Each Fish
		If KeyDown(57) Then
			Animate f\model, 3, .5, f\leap
		ElseIf Not Animating(f\model)
			Animate f\model, 3, .5, f\swim
		EndIf
		TurnEntity f\model, 0, .5, 0
		MoveEntity f\model, 0, 0, .02
	Next
End Function
